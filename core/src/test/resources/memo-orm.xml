<entity-mappings xmlns="https://jakarta.ee/xml/ns/persistence/orm" version="3.2">
  <access>FIELD</access>
  <entity class="dev.kindred.mapping.OptionsTest$Pad" name="Pad">
    <attributes>
      <id name="id"/>
      <basic name="title"><column name="heading" unique="true"/></basic>
      <one-to-many name="memos" mapped-by="pad" orphan-removal="true"><cascade><cascade-all/></cascade></one-to-many>
    </attributes>
  </entity>
  <entity class="dev.kindred.mapping.OptionsTest$Memo" name="Memo">
    <attributes>
      <id name="id"><generated-value/></id>
      <many-to-one name="pad"/>
    </attributes>
  </entity>
</entity-mappings>
