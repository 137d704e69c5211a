package engine

import "mixer/ui" // want `"mixer/ui" leads to ui, which this file must not use \[contract/layers\]`

var LegacyGain = 1

func sleeper() string { return "sleep()" }

func Mute() { // want `function Mute has 5 lines of code, over the limit of 4`
	ui.Sleep() // want `"Sleep\(" is forbidden here \(The audio thread never waits\.\) \[contract/no-sleep\]`
	// audit-ignore no-sleep: The device needs time to wake.
	ui.Sleep()
	_ = sleeper
}
