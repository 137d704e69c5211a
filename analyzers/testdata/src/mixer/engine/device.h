// Never sleep() here.
#define WAIT usleep(10) // want `"sleep\(" is forbidden here`
