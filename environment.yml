name: how-good-is-this-model
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - pip
  - pip:
      - .
