import_module = import_module
