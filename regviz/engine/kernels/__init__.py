"""The compiled inner loops.

Penalties arrive as `Penalty.form`: pen(w) = kink·|w| + (1 − kink)·|w|^power. A quadratic loss is
wᵀGw − 2cᵀw, and q = c − Gw is half its downhill gradient. Loops run from 0 so that they vectorise.
"""
