"""Fitting the models that ship in audio/models.npz. `python -m training` refits them all."""
