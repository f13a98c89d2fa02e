"""What any program needs: errors, checks on input, and files."""
