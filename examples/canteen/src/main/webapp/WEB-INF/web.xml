<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
  <!-- All that the move from App Engine added. -->
  <listener>
    <listener-class>dev.kindred.appengine.JakartaBridgeListener</listener-class>
  </listener>

  <servlet>
    <servlet-name>menu</servlet-name>
    <servlet-class>dev.kindred.canteen.MenuServlet</servlet-class>
  </servlet>
  <servlet-mapping>
    <servlet-name>menu</servlet-name>
    <url-pattern>/</url-pattern>
  </servlet-mapping>

  <servlet>
    <servlet-name>kitchen</servlet-name>
    <servlet-class>dev.kindred.canteen.KitchenServlet</servlet-class>
  </servlet>
  <servlet-mapping>
    <servlet-name>kitchen</servlet-name>
    <url-pattern>/kitchen/*</url-pattern>
  </servlet-mapping>

  <security-constraint>
    <web-resource-collection>
      <web-resource-name>Tasks and cron jobs</web-resource-name>
      <url-pattern>/kitchen/*</url-pattern>
    </web-resource-collection>
    <auth-constraint>
      <role-name>admin</role-name>
    </auth-constraint>
  </security-constraint>
</web-app>
