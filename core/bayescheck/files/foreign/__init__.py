"""Network formats other than XDSL."""
