"""Ships the top-level data/, assets/ and docs/ inside the package, which pyproject.toml cannot
combine with finding the packages.
"""

from setuptools import find_namespace_packages, setup

found = find_namespace_packages(include=["explorer", "explorer.*"], exclude=["*.__pycache__"])
beside = ["assets", "assets.icons", "assets.screenshots", "assets.translations", "data", "docs"]
setup(
    packages=[*found, *(f"explorer.{name}" for name in beside)],
    package_dir={"explorer": "explorer"} | {f"explorer.{n}": n for n in beside if "." not in n},
)
