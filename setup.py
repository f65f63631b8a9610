"""Ships the top-level data/ and assets/ inside the package, which pyproject.toml cannot combine
with finding the packages.
"""

from setuptools import find_namespace_packages, setup

found = find_namespace_packages(include=["explorer", "explorer.*"], exclude=["*.__pycache__"])
beside = ["assets", "assets.icons", "assets.translations", "data"]
setup(
    packages=[*found, *(f"explorer.{name}" for name in beside)],
    package_dir={"explorer": "explorer", "explorer.assets": "assets", "explorer.data": "data"},
)
