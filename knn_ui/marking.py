"""`knn-dashboard check`: one student's report, or a row and a report for each of a class."""

import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

from tqdm import tqdm

from knn_core.errors import InputError
from knn_core.teaching.checker.cases import METHODS
from knn_core.teaching.checker.check import check_file
from knn_core.teaching.checker.report import RIGHT, as_text
from knn_core.teaching.checker.submissions import MARKS, Submissions
from knn_ui.views.wording import as_csv

MOST_AT_ONCE = 4  # since each student's process may take 2 GB


def check_all(paths: list[Path], out: Path | None) -> bool:
    """Whether every file is right."""
    print("This runs the files with your rights. It is no sandbox.", file=sys.stderr)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        submissions = Submissions(Path(scratch))
        students = submissions.students(paths)
        if out is None and [path for _, path in students] == paths[:1]:
            verdicts = check_file(submissions.file_of(paths[0]), timed=True)
            _show(as_text(verdicts))
            return all(verdict.status == RIGHT for verdict in verdicts)
        return _mark_class(students, submissions, out or _unused(Path(), "marks"))


def _mark_class(students: list[tuple[str, Path]], submissions: Submissions, out: Path) -> bool:
    out.mkdir(parents=True, exist_ok=True)
    if any(out.iterdir()):
        raise InputError(f"{out} is not empty. Give --out a new folder, so that no marks are lost.")
    rows, width = [], max(len(name) for name, _ in students)
    pool = ThreadPoolExecutor(min(os.process_cpu_count() or 1, MOST_AT_ONCE))
    try:
        marks = pool.map(lambda student: _mark(student[1], submissions), students)
        bar = tqdm(marks, "Checking", len(students), leave=False, unit="file")
        for (name, _), (row, text) in zip(students, bar, strict=True):
            file = _unused(out, re.sub(r"[^\w.-]+", "_", name).strip("._")[-60:], ".txt")
            file.write_text(f"{name}\n\n{text}\n", "utf-8", errors="replace")
            rows.append({"student": name, **row, "report": file.name})
            _show(f"{name:<{width}}  {row['passed']} of {len(METHODS)}  {row['problem']}".rstrip())
    finally:  # after Ctrl+C too, the rows so far are kept
        pool.shutdown(cancel_futures=True)
        if rows:
            (out / MARKS).write_bytes(as_csv({key: [row[key] for row in rows] for key in rows[0]}))
    right = sum(row["verdict"] == RIGHT for row in rows)
    _show(f"\n{right} of {len(rows)} are right. {MARKS} and the reports are in {out}")
    return right == len(rows)


def _mark(path: Path, submissions: Submissions) -> tuple[dict[str, object], str]:
    """A student's cells in the spreadsheet, and their report."""
    try:
        verdicts = check_file(submissions.file_of(path))
    except (InputError, OSError) as error:
        verdicts, text = [], str(error).replace("`", "")
        verdict, problem = "not run", text.split("\n")[0]
    else:
        faults = [f"{v.method}: {v.status}" for v in verdicts if v.status != RIGHT]
        verdict, problem = "wrong" if faults else RIGHT, "; ".join(faults)
        text = as_text(verdicts)
    return {
        "verdict": verdict,
        "passed": sum(v.status == RIGHT for v in verdicts),
        **dict.fromkeys(METHODS, ""),
        **{v.method: v.status for v in verdicts},
        "problem": problem.replace("compute_distances_", ""),
        "notes": " ".join(dict.fromkeys(note for v in verdicts for note in v.notes)),
    }, text


def _unused(folder: Path, stem: str, suffix: str = "") -> Path:
    names = (f"{stem}-{n}{suffix}" if n > 1 else stem + suffix for n in count(1))
    return next(folder / name for name in names if not (folder / name).exists())


def _show(text: str) -> None:
    """Print above the progress bar. A name or a line may have letters that this terminal lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    tqdm.write(text.encode(encoding, "replace").decode(encoding))
