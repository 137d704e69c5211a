// Package python holds the tests that span the Python front end: the language against CPython, and the
// models against recorded answers of the real libraries. The front end itself is in the folders below.
package python
