"""The page of `zodiac serve` and `--window`, and its server."""

from zodiac_env.support.errors import import_extra

import_extra("starlette", "web")
import_extra("uvicorn", "web")
