module mixer

go 1.26
