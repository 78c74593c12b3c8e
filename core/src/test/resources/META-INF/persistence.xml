<persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.2">
  <persistence-unit name="from-xml">
    <provider>dev.kindred.KindredPersistenceProvider</provider>
    <class>dev.kindred.BootTest$Note</class>
    <exclude-unlisted-classes/>
  </persistence-unit>
</persistence>
