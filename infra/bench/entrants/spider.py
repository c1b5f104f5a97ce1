"""spider.py LIST OUT [CONCURRENCY]. With no concurrency, every setting that bears on fetching is Scrapy's default."""

import sys

import scrapy
from scrapy.crawler import CrawlerProcess

listing, out, *width = sys.argv[1:]


class Pages(scrapy.Spider):
    name = "pages"
    with open(listing, encoding="utf-8") as lines:
        start_urls = lines.read().split()

    def parse(self, response):
        yield {"url": response.url, "status": response.status, "body": response.text}


settings = {"FEEDS": {out: {"format": "jsonlines"}}, "LOG_LEVEL": "WARNING", "TELNETCONSOLE_ENABLED": False}
if width:
    most = int(width[0])
    settings |= {"CONCURRENT_REQUESTS": most, "CONCURRENT_REQUESTS_PER_DOMAIN": most, "COOKIES_ENABLED": False}

process = CrawlerProcess(settings)
process.crawl(Pages)
process.start()
