# The versions are pinned in one place, requirements.txt.
name: genopheno
channels:
  - conda-forge
dependencies:
  - python=3.15
  - make
  - pip
  - pip:
      - -r requirements.txt
      - notebook  # Binder has an older one, which pip must move to suit our JupyterLab
