# By default Temporal rounds every timer and retry up by as much as a second.
history.timerProcessorMaxTimeShift:
  - value: 10ms
