<?xml version="1.0" encoding="UTF-8"?>
<queue-entries>
  <queue>
    <name>kitchen</name>
    <rate>1/s</rate>
    <max-concurrent-requests>1</max-concurrent-requests>
  </queue>
</queue-entries>
