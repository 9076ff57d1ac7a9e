# Binder reads this file and not the one above it. postBuild installs the course and its libraries,
# since a relative path here would be taken from this folder.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14  # the newest that repo2docker builds
  - pip
