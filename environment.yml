# The versions are pinned in one place, requirements.txt.
name: genopheno
channels:
  - conda-forge
dependencies:
  - python=3.11
  - make
  - pip
  - pip:
      - -r requirements.txt
