<entity-mappings xmlns="https://jakarta.ee/xml/ns/persistence/orm" version="3.2">
  <entity class="dev.kindred.mapping.ColumnSizesTest$Unsized" name="Note" access="FIELD">
    <attributes>
      <basic name="text"><column length="10"/></basic>
      <basic name="total"><column precision="4" scale="1"/></basic>
      <basic name="views"><column insertable="false" column-definition="int default 7"/></basic>
      <embedded name="price">
        <attribute-override name="amount"><column name="price" column-definition="decimal(6,3)"/></attribute-override>
      </embedded>
    </attributes>
  </entity>
</entity-mappings>
