"""Makes protocol/vectors.json: `python -m tools.vectors`. The suite only ever reads that file."""
