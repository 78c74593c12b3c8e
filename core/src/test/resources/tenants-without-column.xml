<entity-mappings xmlns="https://jakarta.ee/xml/ns/persistence/orm" version="3.2">
  <mapped-superclass class="dev.kindred.features.TenantsTest$Row" access="FIELD" metadata-complete="true">
    <attributes>
      <id name="id"/>
    </attributes>
  </mapped-superclass>
</entity-mappings>
