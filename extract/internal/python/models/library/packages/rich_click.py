from click import *
