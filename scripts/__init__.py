"""Development scripts. The Makefile runs each in the environment that it needs."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
