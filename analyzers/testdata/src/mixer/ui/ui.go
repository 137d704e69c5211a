package ui

var Sleep = func() {}

var Gain = 1 // want `"Gain" is forbidden here \[contract/mild\]`

var Legacy = 1
