"""The tree method of Kikuchi et al. (2021), section 4.3: three random forests and simulated annealing."""
