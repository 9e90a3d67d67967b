"""als.py RATINGS.CSV: what people would run otherwise, which is implicit's ALS with its defaults on the same likes."""

import sys

import duckdb
import numpy as np
from implicit.als import AlternatingLeastSquares  # type: ignore[import-untyped]
from scipy.sparse import csr_matrix  # type: ignore[import-untyped]

likes = duckdb.execute("SELECT userId, movieId FROM read_csv(?) WHERE rating >= 4", [sys.argv[1]]).fetchnumpy()
films = np.unique(likes["movieId"], return_inverse=True)[1]
AlternatingLeastSquares().fit(csr_matrix((np.ones(len(films), np.float32), (likes["userId"], films))), show_progress=False)
