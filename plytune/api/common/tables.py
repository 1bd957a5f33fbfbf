"""The result of a job that only lists things."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Table:
    rows: pd.DataFrame

    def _repr_html_(self) -> str:
        return str(self.rows.to_html(index=False))
