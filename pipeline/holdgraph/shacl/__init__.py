"""General SHACL validation. This layer knows nothing of records.

A document goes through `loading` into the graph of `rdf`. `compiling` turns a shapes graph into shapes, `validating`
checks data against them with the help of `sparql`, and `results` writes the report.

There are two ways in. `api.validate` takes any files, and runs one `validation`. `engine.Validator` compiles shapes
once for many graphs.

A small validation is mostly start-up. So modules that few jobs need are imported where they are used, and classes
are plain ones: importing and applying `dataclasses` would add a sixth to the time.
"""
