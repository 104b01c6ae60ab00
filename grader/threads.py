"""Work is spread over processes, so the threads of numerical libraries would only contend."""

# These must be set before NumPy loads.
ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "BLIS_NUM_THREADS": "1",
    "NUMEXPR_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    # With a GPU in sight, PyTorch starts threads of its own, and then fails in a fork.
    "CUDA_VISIBLE_DEVICES": "",
}
