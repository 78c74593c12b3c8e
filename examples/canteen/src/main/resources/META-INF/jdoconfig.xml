<?xml version="1.0" encoding="UTF-8"?>
<jdoconfig xmlns="http://java.sun.com/xml/ns/jdo/jdoconfig">
  <persistence-manager-factory name="canteen">
    <property name="javax.jdo.PersistenceManagerFactoryClass" value="org.datanucleus.api.jdo.JDOPersistenceManagerFactory"/>
    <property name="javax.jdo.option.ConnectionURL" value="appengine"/>
    <property name="javax.jdo.option.NontransactionalRead" value="true"/>
    <!-- It would keep entities in one process, past the writes of the others. -->
    <property name="datanucleus.cache.level2.type" value="none"/>
  </persistence-manager-factory>
</jdoconfig>
