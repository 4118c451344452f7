from .classify import classify_digit as classify_digit
from .classify import classify_digits as classify_digits
from .data.catalog import load_dataset as load_dataset
from .data.dataset import Dataset as Dataset
from .data.own.arrays import read_arrays as read_arrays
from .data.own.image_folders import read_images as read_images
from .data.own.table_file import read_table as read_table
from .data.own.text_files import read_texts as read_texts
from .errors import InputError as InputError
from .experiment import Experiment as Experiment
from .features.extractors import Features as Features
from .models import KNearestNeighbor as KNearestNeighbor
from .models import KNearestNeighborRegressor as KNearestNeighborRegressor
from .scores import accuracy_by_k as accuracy_by_k
from .scores import cross_validate as cross_validate
from .scores import error_by_k as error_by_k

__version__: str
