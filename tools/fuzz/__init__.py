"""Fuzzes every reader of outside bytes. Each must return a value or raise its one error type.

atheris is no dependency of the project, so it gets a throw-away environment (Linux or macOS):

    uv venv .venv-fuzz && uv pip install --python .venv-fuzz atheris -e .
    nice .venv-fuzz/bin/python -m tools.fuzz [TARGET ...] [--seconds 60]

A failing input is saved, and `python -m tools.fuzz TARGET --replay FILE` needs no atheris.
"""
