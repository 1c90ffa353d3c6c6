"""`opgen new`, `explain` and `docs`, for any release."""
