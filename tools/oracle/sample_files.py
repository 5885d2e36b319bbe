"""Write the sample rows of dataset/testdata as pandas, pyarrow and LibreOffice save them.

Run from the repository's root, with soffice on PATH.
"""

import datetime
import pathlib
import subprocess
import tempfile

import pandas as pd  # type: ignore[import-untyped,unused-ignore]
import pyarrow as pa  # type: ignore[import-untyped,import-not-found,unused-ignore]
import pyarrow.parquet as pq  # type: ignore[import-untyped,import-not-found,unused-ignore]

FOLDER = pathlib.Path("dataset/testdata")
SAVED = FOLDER / "saved"


def with_pandas(frame: pd.DataFrame) -> None:
    frame.to_csv(SAVED / "pandas.csv")
    frame.to_json(SAVED / "pandas.json", orient="records", indent=2, date_format="iso")
    frame.to_json(SAVED / "pandas.jsonl", orient="records", lines=True, date_format="iso")
    frame.to_parquet(SAVED / "pandas.parquet")
    with pd.ExcelWriter(SAVED / "pandas.xlsx") as book:
        pd.DataFrame({"Leggimi": ["Dati di prova"]}).to_excel(book, sheet_name="Note", index=False)
        frame.to_excel(book, sheet_name="Dati", startrow=2)


def with_pyarrow(frame: pd.DataFrame) -> None:
    table = pa.Table.from_pandas(frame)
    pq.write_table(table, SAVED / "pyarrow.parquet", compression="zstd", row_group_size=2, data_page_version="2.0")
    nested = {
        "doc": [{"Title": "Riapre il museo", "words": 3}, {"Title": "Chiude il ponte", "words": None}],
        "filtered_resps": [["Il museo riapre", "altro"], ["Ponte chiuso"]],
        "day": [datetime.date(2025, 3, 1), None],
        "at": pa.array([datetime.datetime(2025, 3, 1, 9, 30, tzinfo=datetime.UTC), None], pa.timestamp("ms")),
        "weight": [0.5, float("nan")],
        "image": [b"\xff\xd8", None],
    }
    pq.write_table(pa.table(nested), FOLDER / "nested.parquet")


def with_libreoffice(frame: pd.DataFrame) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source = pathlib.Path(scratch, "libreoffice.xlsx")
        frame.to_excel(source, index=False)
        # Semicolons in UTF-8, and tabs in UTF-16.
        for kind in ("xlsx", "csv:Text - txt - csv (StarCalc):59,34,76", "txt:Text - txt - csv (StarCalc):9,34,65535"):
            subprocess.run(["soffice", "--headless", "--convert-to", kind, "--outdir", SAVED, source], check=True)


def main() -> None:
    SAVED.mkdir(exist_ok=True)
    frame = pd.read_json(FOLDER / "clean.jsonl", lines=True)
    with_pandas(frame)
    with_pyarrow(frame)
    with_libreoffice(frame)


if __name__ == "__main__":
    main()
