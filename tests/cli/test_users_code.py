"""A failure in a user's agent names the agent and the line, and is never a success."""

import io
import sys

import pytest

FAULTS = {
    "raise EOFError": "EOFError",
    "open('absent')": "FileNotFoundError",
    "sys.exit(0)": "exit(0)",
}
COMMANDS = [
    ("evaluate", "clash", "{}", "--games", "2"),
    ("balance", "--agent", "{}", "--games", "2"),
    ("play", "clash", "--against", "{}", "--sign", "leo"),
    ("train", "clash", "--method=ppo", "--opponents", "{}", "--set", "envs=4", "--workers", "1"),
]


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
@pytest.mark.parametrize("fault", FAULTS)
def test_the_agent_and_its_line_are_named(zodiac, tmp_path, monkeypatch, command, fault):
    file = tmp_path / f"faulty_{command[0]}_{len(fault)}{fault[0]}.py"
    file.write_text(f"import sys\n\ndef act(observations, masks):\n    {fault}\n")
    monkeypatch.setattr(sys, "stdin", io.StringIO("spin outer\n1\n" * 4))
    status, _ = zodiac(*(word.format(f"{file.name}:act") for word in command))
    assert f"{file.name}:act failed" in status
    assert "line 4" in status and FAULTS[fault] in status
