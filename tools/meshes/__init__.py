"""The meshes of the shipped stages, made from formulas. Metres, with +Y up."""
