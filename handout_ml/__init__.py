"""The companion package of the handout-ml course. Every model supports four operations.

>>> import handout_ml as hml
>>> table = hml.datasets.buys_computer()
>>> X, y = table.drop(columns="buys_computer"), table["buys_computer"]
>>> tree = hml.ID3().fit(X, y)               # fit, as in scikit-learn
>>> working = hml.explain(tree)              # the working, as on an exam script
>>> picture = hml.plot(tree)                 # the picture
>>> sliders = hml.explore(hml.ID3(), X, y)   # the sliders
"""

import lazy_loader

# `__init__.pyi` lists the public names. Each is imported on first use, so that the command line
# and the Jupyter server, which import this package too, don't load pandas and scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
