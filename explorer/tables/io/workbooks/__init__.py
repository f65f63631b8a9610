"""Each kind of workbook as sheets of typed cells. All of this runs in a child process."""
