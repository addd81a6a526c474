"""The experiments of Kikuchi et al. (2021) on measured pages: Tables 3 and 4, and Figure 6."""
