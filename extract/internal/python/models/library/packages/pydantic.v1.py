"""Pydantic 1 is not modelled. This file keeps its names from resolving to those of pydantic 2."""
