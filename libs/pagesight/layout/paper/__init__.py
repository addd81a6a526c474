"""The layout method of Kikuchi et al. (2021): CMA-ES over a relative parameterization."""
