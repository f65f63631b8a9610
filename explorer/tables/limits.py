"""The largest input that the reader takes. Each is well above real use."""

MAX_FILE_BYTES = 8_000_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 500_000_000  # 4 GB of floats
MAX_CELL_CHARS = 100_000  # under the csv module's own limit, which is global
MAX_LINE_CHARS = 4_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_SHEET_CELLS = 50_000_000  # empty ones too: a sheet is unpacked as one rectangle
MAX_WORKBOOK_MEMORY = 4_000_000_000  # of the process that reads it
MAX_LEVELS = 50_000  # further spellings in a text column share one level
