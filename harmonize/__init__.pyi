# The public names. Each is imported on first use, so that `--help` loads neither Arrow nor torch.
from .api import Claim as Claim
from .api import Reading as Reading
from .api import extract as extract
from .api import extract_many as extract_many
from .errors import HarmonizeError as HarmonizeError
from .exporting.formats import export as export
from .exporting.labels import labelled_images as labelled_images
from .jobs.converting import convert as convert
from .jobs.merging import merge as merge
from .jobs.merging import with_arrived_images as with_arrived_images
from .jobs.predictions import write_predictions as write_predictions
from .jobs.selecting import select as select
from .label_columns import extract_column as extract_column
from .persons.fingerprints import image_facts as image_facts
from .persons.traces import Traces as Traces
from .persons.traces import traces as traces
from .quality.diff import diff as diff
from .quality.suspects import suspects as suspects
from .quality.validating import validate as validate
from .running.running import run as run
from .scheme.dictionaries import Dictionaries as Dictionaries
from .scheme.values import Scheme as Scheme
from .sources.named_columns import read_columns as read_columns
from .sources.records import ReadOptions as ReadOptions
from .tables.dataset import Dataset as Dataset
from .tables.likeliest import likeliest_parts as likeliest_parts
from .tables.remote import cache_root as cache_root

__version__: str
