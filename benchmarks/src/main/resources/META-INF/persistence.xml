<?xml version="1.0" encoding="UTF-8"?>
<!-- The units name no provider, so that each contender can open them. -->
<persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.2"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="https://jakarta.ee/xml/ns/persistence https://jakarta.ee/xml/ns/persistence/persistence_3_2.xsd">
  <persistence-unit name="BLOG">
    <class>dev.kindred.benchmarks.model.Post</class>
    <class>dev.kindred.benchmarks.model.Comment</class>
    <exclude-unlisted-classes>true</exclude-unlisted-classes>
    <shared-cache-mode>NONE</shared-cache-mode>
  </persistence-unit>
  <persistence-unit name="REPORTS">
    <class>dev.kindred.benchmarks.reports.Sales$Client</class>
    <class>dev.kindred.benchmarks.reports.Sales$Article</class>
    <class>dev.kindred.benchmarks.reports.Sales$Campaign</class>
    <class>dev.kindred.benchmarks.reports.Sales$Invoice</class>
    <class>dev.kindred.benchmarks.reports.Sales$Item</class>
    <exclude-unlisted-classes>true</exclude-unlisted-classes>
    <shared-cache-mode>NONE</shared-cache-mode>
  </persistence-unit>
  <persistence-unit name="SHOP">
    <class>dev.kindred.benchmarks.model.Purchase</class>
    <class>dev.kindred.benchmarks.model.Line</class>
    <class>dev.kindred.benchmarks.model.Address</class>
    <class>dev.kindred.benchmarks.model.Customer</class>
    <class>dev.kindred.benchmarks.model.Product</class>
    <exclude-unlisted-classes>true</exclude-unlisted-classes>
    <shared-cache-mode>NONE</shared-cache-mode>
  </persistence-unit>
</persistence>
