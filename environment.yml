# The conda route, which is also the one for Windows. In this folder:
#   conda env create -f environment.yml
#   conda activate handout-ml
#   handout-ml start
# The libraries come by pip, which has their newest releases before conda does.
name: handout-ml
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  - pip
  - pip:
      - .
