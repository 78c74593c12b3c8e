<?xml version="1.0" encoding="UTF-8"?>
<cronentries>
  <cron>
    <url>/kitchen/restock</url>
    <schedule>every 1 minutes</schedule>
  </cron>
</cronentries>
