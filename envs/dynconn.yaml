name: dynconn
channels:
  - conda-forge
dependencies:
  - python >=3.11,<3.14
  - fonttools >=4.40
  - fonttools >=4.40
  - jinja2 >=3.1
  - matplotlib-base >=3.11
  - nibabel >=5.3,<5.5
  - nilearn >=0.12
  - numba >=0.68,<0.69
  - numpy >=2.0
  - openpyxl >=3.1
  - pandas >=3.0
  - pillow >=10
  - pydantic >=2.9
  - pymatreader >=1.3
  - python-isal >=1.7
  - pyyaml >=6.0
  - scikit-image >=0.25
  - scikit-learn >=1.6
  - scipy >=1.14
  - seaborn >=0.13
  - statsmodels >=0.14.4
  - threadpoolctl >=3.5
