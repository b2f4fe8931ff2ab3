"""Fits the models that ship in audio/models. `python -m training` refits them all."""
