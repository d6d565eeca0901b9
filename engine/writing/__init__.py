"""A scene, from its plan to its commit."""
